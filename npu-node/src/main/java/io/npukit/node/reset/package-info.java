/** When a group of chips is reset. Everything here is an immutable value or a pure function. */
@NullMarked
package io.npukit.node.reset;

import org.jspecify.annotations.NullMarked;
