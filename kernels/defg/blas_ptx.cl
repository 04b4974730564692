// The instructions of NVIDIA's that blas_tensor.cl needs. It follows blas.cl. The runtime defines
// one of these: TF32, or FP64_16X8X8 from compute capability 9, or FP64_8X8X4.

// Another compiler may take the assembly for its own processor's, and abort on it.
#if !defined(__NV_CL_C_VERSION) && !defined(__NVPTX__) && !defined(cl_nv_compiler_options)
#error this needs a compiler for PTX
#endif

// A warp's lanes exchange fragments through their registers, and need no memory for it.
#define WARP_MEMORY

// Copies one element, or else 16 aligned bytes. Unless it `is_wanted`, it reads nothing, and writes
// zeros.
INLINED void start_copy(local T* to, global const T* from, uint elements, bool is_wanted) {
  const uint bytes = is_wanted ? elements * sizeof(T) : 0;
  if (elements == 1) {
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                     :
                     : "r"((uint)(size_t)to), "l"(from), "n"(sizeof(T)), "r"(bytes)
                     : "memory");
  } else {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :
                     : "r"((uint)(size_t)to), "l"(from), "r"(bytes)
                     : "memory");
  }
}

// A work-item's copies form batches, and it can wait for all but the last few.
#define END_BATCH() __asm__ volatile("cp.async.commit_group;" : : : "memory")
#define FINISH_BATCHES_BUT(few) __asm__ volatile("cp.async.wait_group %0;" : : "n"(few) : "memory")

// A warp adds the product of 16 by 8 and 8 by 8 elements. A lane has two terms each of an upper
// row, of the row 8 below it, and of a column. The PTX manual's "Matrix Fragments for mma.m16n8k8"
// says which.
#if defined(TF32)

INLINED uint rounded_to_tf32(float value) {
  uint bits;
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return bits;
}

INLINED void multiply_fragment(T sums[4], const T* upper, const T* lower, const T* column) {
  __asm__ volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(rounded_to_tf32(upper[0])), "r"(rounded_to_tf32(lower[0])),
        "r"(rounded_to_tf32(upper[1])), "r"(rounded_to_tf32(lower[1])),
        "r"(rounded_to_tf32(column[0])), "r"(rounded_to_tf32(column[1])));
}

#elif defined(FP64_16X8X8)

INLINED void multiply_fragment(T sums[4], const T* upper, const T* lower, const T* column) {
  __asm__ volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(upper[0]), "d"(lower[0]), "d"(upper[1]), "d"(lower[1]), "d"(column[0]), "d"(column[1]));
}

#elif defined(FP64_8X8X4)

// Each term of a row is a whole fragment of the smaller instruction.
INLINED void multiply_fragment(T sums[4], const T* upper, const T* lower, const T* column) {
#pragma unroll
  for (uint part = 0; part < 4; ++part) {
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[part % 2 * 2]), "+d"(sums[part % 2 * 2 + 1])
        : "d"((part % 2 == 0 ? upper : lower)[part / 2]), "d"(column[part / 2]));
  }
}

#endif

// Rows `upper` and `lower` times each of the four columns, for all of the lane's terms.
#define multiply_band(sums, upper, lower, columns)                                           \
  UNROLLED for (uint part = 0; part < 2 * OWN; ++part) {                                     \
    const uint term = part / 4 * 2;                                                          \
    multiply_fragment(sums[part % 4], upper + term, lower + term, columns[part % 4] + term); \
  }
