/** Several protocols on one port, told apart by a client's first bytes. */
@NullMarked
package io.heraldmq.protocols.auto;

import org.jspecify.annotations.NullMarked;
