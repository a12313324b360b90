/** {@code npukit place}: the allocator, for people and for tools in other languages. */
@NullMarked
package io.npukit.cli.place;

import org.jspecify.annotations.NullMarked;
