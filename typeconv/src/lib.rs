//! Type converters for unbraid, with 1→N mappings and materializations.

#![forbid(unsafe_code)]
