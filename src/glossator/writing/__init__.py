"""Writers of glosses, behind one interface."""
