//! Loads dialects from ODS dumps and IRDL.

#![forbid(unsafe_code)]
