/**
 * Shows the node's state as ResourceSlices, and prepares the claims that are allocated from them.
 */
@NullMarked
package io.npukit.bridge.dra;

import org.jspecify.annotations.NullMarked;
