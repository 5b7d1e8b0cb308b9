//! Runs IR by interface.

#![forbid(unsafe_code)]
