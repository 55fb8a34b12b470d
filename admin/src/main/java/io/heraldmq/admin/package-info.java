/** The admin service, on which everything that operators use stands. */
@NullMarked
package io.heraldmq.admin;

import org.jspecify.annotations.NullMarked;
