//! javaot compiles Java programs to standalone native executables.
