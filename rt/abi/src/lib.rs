//! What compiler and runtime both know.
