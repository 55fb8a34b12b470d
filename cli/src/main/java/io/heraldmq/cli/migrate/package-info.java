/** {@code herald migrate}: moves what an ActiveMQ broker holds into Herald, over OpenWire. */
@NullMarked
package io.heraldmq.cli.migrate;

import org.jspecify.annotations.NullMarked;
