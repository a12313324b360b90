/** What {@code npukit} and the device plugin say to each other: one line of JSON each way. */
@NullMarked
package io.npukit.command.control;

import org.jspecify.annotations.NullMarked;
