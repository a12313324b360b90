/** Which vNPUs are ours, and what becomes of them. Immutable values and pure functions. */
@NullMarked
package io.npukit.node.vnpu;

import org.jspecify.annotations.NullMarked;
