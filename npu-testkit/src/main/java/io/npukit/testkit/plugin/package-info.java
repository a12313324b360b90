/** Runs a device plugin as a child process and watches it from outside. */
@NullMarked
package io.npukit.testkit.plugin;

import org.jspecify.annotations.NullMarked;
