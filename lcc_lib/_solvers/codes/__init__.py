"""The weights of a point on its anchors, and the frames and simplices that codings are built on."""
