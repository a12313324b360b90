/** The packaged device plugin at work on a simulated server; scripts/demo runs it. */
@NullMarked
package io.npukit.examples.demo;

import org.jspecify.annotations.NullMarked;
