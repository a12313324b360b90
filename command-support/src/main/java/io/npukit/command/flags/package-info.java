/** Go's flag syntax, which the vendor's commands use. */
@NullMarked
package io.npukit.command.flags;

import org.jspecify.annotations.NullMarked;
