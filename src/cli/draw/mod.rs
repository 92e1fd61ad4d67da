//! Pictures of boards, for the terminal and as SVG.
