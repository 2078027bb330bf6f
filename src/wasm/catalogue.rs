//! A catalogue, for the demo and the Node command line.
