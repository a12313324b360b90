/** The {@code npu-exporter} command. */
@NullMarked
package io.npukit.plugin.exporter;

import org.jspecify.annotations.NullMarked;
