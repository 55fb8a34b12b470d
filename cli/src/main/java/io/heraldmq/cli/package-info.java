/** The {@code herald} command. */
@NullMarked
package io.heraldmq.cli;

import org.jspecify.annotations.NullMarked;
