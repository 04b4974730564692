int helper(void) {
  return undeclared_in_header;
}
