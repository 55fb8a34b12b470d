/** The ways to prove who a client is: passwords, certificates and JAAS modules. */
@NullMarked
package io.heraldmq.server.security;

import org.jspecify.annotations.NullMarked;
