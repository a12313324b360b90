/** Lets a person break and heal the chips of {@code -simulate} by editing a file. */
@NullMarked
package io.npukit.plugin.simulation;

import org.jspecify.annotations.NullMarked;
