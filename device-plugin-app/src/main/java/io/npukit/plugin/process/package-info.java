/** The life of a daemon's process: signals, failures and restarts. */
@NullMarked
package io.npukit.plugin.process;

import org.jspecify.annotations.NullMarked;
