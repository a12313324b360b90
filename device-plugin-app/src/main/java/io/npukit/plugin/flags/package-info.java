/** The command line of the device plugin, in Go's flag syntax. */
@NullMarked
package io.npukit.plugin.flags;

import org.jspecify.annotations.NullMarked;
