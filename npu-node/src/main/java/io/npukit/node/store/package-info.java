/** The versioned files in the node's state folder. */
@NullMarked
package io.npukit.node.store;

import org.jspecify.annotations.NullMarked;
