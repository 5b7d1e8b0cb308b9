//! The conversions and clean-ups that ship with unbraid.

#![forbid(unsafe_code)]
