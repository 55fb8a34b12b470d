/** Messaging over the HTTP port: REST, Ajax long polls and the blob store. */
@NullMarked
package io.heraldmq.protocols.web;

import org.jspecify.annotations.NullMarked;
