/** The plugin's side of the {@code npukit} command. */
@NullMarked
package io.npukit.plugin.control;

import org.jspecify.annotations.NullMarked;
