/** What each fault code means, when a repeated or lasting fault is worse, and who says so. */
@NullMarked
package io.npukit.node.policy;

import org.jspecify.annotations.NullMarked;
