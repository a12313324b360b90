/** A small HTTP server for probes and metrics. */
@NullMarked
package io.npukit.command.http;

import org.jspecify.annotations.NullMarked;
