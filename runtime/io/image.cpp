#include "io/image.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "io/array_formats.hpp"

namespace defg::rt {
namespace {

PixelLayout layout_of(ElementType type) {
  return {type.width, type.component_size == 1 ? 255U : 65535U, type.size() / type.component_size};
}

// Rec. 601 luma, rounded to nearest.
unsigned grey_of(unsigned red, unsigned green, unsigned blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

template <class From, class To>
void convert_pixels(const ImageView& source, Image& result) {
  const PixelLayout from = source.layout;
  const PixelLayout to = result.layout;
  const auto scaled = [&](unsigned sample) {
    if (from.white == to.white) return static_cast<To>(sample);
    return static_cast<To>((sample * to.white + from.white / 2) / from.white);
  };
  const auto* in = reinterpret_cast<const From*>(source.pixels.data());
  auto* out = reinterpret_cast<To*>(result.pixels.data());
  const bool colour = from.channels > 1;
  for (std::size_t left = source.width * source.height; left > 0; --left) {
    if (to.channels == 1) {
      out[0] = scaled(colour ? grey_of(in[0], in[1], in[2]) : in[0]);
    } else {
      for (int channel = 0; channel < 3; ++channel) out[channel] = scaled(in[colour ? channel : 0]);
      if (to.channels == 4) out[3] = scaled(from.channels == 4 ? in[3] : from.white);
    }
    in += from.stride;
    out += to.stride;
  }
}

Image converted(const ImageView& source, PixelLayout layout) {
  using Narrow = std::uint8_t;
  using Wide = std::uint16_t;
  Image result(source.width, source.height, layout);
  const bool to_wide = layout.sample_size() == 2;
  if (source.layout.sample_size() == 2) {
    (to_wide ? convert_pixels<Wide, Wide> : convert_pixels<Wide, Narrow>)(source, result);
  } else {
    (to_wide ? convert_pixels<Narrow, Wide> : convert_pixels<Narrow, Narrow>)(source, result);
  }
  return result;
}

ImageView view_of(const Image& image) {
  return {image.width, image.height, image.layout, {image.pixels.data(), image.pixels.size()}};
}

// By signature, because images are often saved under another format's extension.
Image decode(InputFile& file, PixelLayout wanted) {
  const std::string start = file.read(std::min<std::size_t>(file.size(), 4));
  file.seek(0);
  if (start == "\x89PNG") return decode_png(file, wanted);
  if (start.starts_with("\xFF\xD8")) return decode_jpeg(file, wanted);
  if (start.starts_with("BM")) return decode_bmp(file);
  if (start.size() > 1 && start[0] == 'P' && is_digit(start[1])) return decode_netpbm(file);
  fail(file.path(), start.empty() ? "the file is empty" : "not a PNG, JPEG, BMP, PGM or PPM image");
}

}  // namespace

void check_image_size(const std::string& path, std::size_t width, std::size_t height,
                      std::size_t least_bytes, std::size_t available) {
  if (width == 0 || height == 0) fail(path, "an image must have at least one pixel");
  if (least_bytes > available) {
    fail(path,
         fmt::format("the file is truncated: it is too short for {} by {} pixels", width, height));
  }
  if (width > INT32_MAX / height) {
    fail(path, fmt::format("{} by {} is too large for an image of up to {} pixels", width, height,
                           INT32_MAX));
  }
}

UntypedArray read_image(const std::string& path, ElementType type) {
  InputFile file(path);
  const PixelLayout wanted = layout_of(type);
  Image image = decode(file, wanted);
  if (image.layout != wanted) image = converted(view_of(image), wanted);
  return {std::move(image.pixels), {image.width, image.height}};
}

void write_image(OutputFile& file, const ArrayView& array) {
  ImageView image{array.sizes[0], array.sizes[1], layout_of(array.type), array.elements};
  check_image_size(file.path(), image.width, image.height);
  const std::string extension = extension_of(file.path());
  const std::size_t channels = extension == ".pgm"   ? 1
                               : extension == ".ppm" ? 3
                                                     : image.layout.channels;
  std::optional<Image> stored;
  if (const PixelLayout layout{channels, image.layout.white}; layout != image.layout) {
    image = view_of(stored.emplace(converted(image, layout)));
  }
  if (extension == ".png") return encode_png(file, image);
  if (extension == ".bmp") return encode_bmp(file, image);
  if (extension == ".pgm" || extension == ".ppm") return encode_netpbm(file, image);
  encode_jpeg(file, image);
}

}  // namespace defg::rt
