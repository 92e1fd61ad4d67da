//! Wazir tours.
