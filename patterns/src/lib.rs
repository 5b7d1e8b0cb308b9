//! Rewrite patterns for unbraid, with the greedy and walk drivers and CSE.

#![forbid(unsafe_code)]
