/** Short programs on npukit's public API. The docs quote them, and the tests run them. */
@NullMarked
package io.npukit.examples;

import org.jspecify.annotations.NullMarked;
