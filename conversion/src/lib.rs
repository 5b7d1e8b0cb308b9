//! The dialect conversion driver of unbraid.

#![forbid(unsafe_code)]
