/** Processes that our commands start. */
@NullMarked
package io.npukit.command.child;

import org.jspecify.annotations.NullMarked;
