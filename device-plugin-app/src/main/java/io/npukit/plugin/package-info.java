/** The device plugin daemon: the wiring of the libraries, its probes and its signals. */
@NullMarked
package io.npukit.plugin;

import org.jspecify.annotations.NullMarked;
