package io.npukit.node;

import java.io.IOException;

/** Puts the node's present state on disk, for an effect that must not happen unrecorded. */
@FunctionalInterface
interface Saver {
  void save() throws IOException;
}
