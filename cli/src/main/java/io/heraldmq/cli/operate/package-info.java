/** The commands that see and steer a running broker, through its JSON API. */
@NullMarked
package io.heraldmq.cli.operate;

import org.jspecify.annotations.NullMarked;
