"""All that knows numba or LLVM: the kernel decorator, vectors and the thread pool."""
