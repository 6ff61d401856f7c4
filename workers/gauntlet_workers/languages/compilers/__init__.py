"""One module for each compiler. It builds argument lists and reads the compiler's output; it runs nothing."""
