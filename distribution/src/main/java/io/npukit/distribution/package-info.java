/** Steps of the build that need Java. None of this is shipped. */
@NullMarked
package io.npukit.distribution;

import org.jspecify.annotations.NullMarked;
