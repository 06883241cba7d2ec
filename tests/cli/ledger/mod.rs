//! Sealing, recording, auditing and proving.
