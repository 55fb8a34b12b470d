#!/usr/bin/env python3
"""Queues three orders over STOMP, then works them off.

Needs stomp.py (`pip install stomp.py`, or Debian's python3-stomp).
Usage: orders.py [HOST [PORT]]
"""
import json
import queue
import sys

import stomp

ORDERS = "/queue/orders"
ITEMS = ["tea", "rye bread", "smørbrød"]
PATIENCE_SECONDS = 10


class Inbox(stomp.ConnectionListener):
    """Hands frames from the library's thread to the main one."""

    def __init__(self):
        self.frames = queue.Queue()

    def on_message(self, frame):
        self.frames.put(frame)

    on_receipt = on_error = on_message

    def next(self):
        frame = self.frames.get(timeout=PATIENCE_SECONDS)
        if frame.cmd == "ERROR":
            sys.exit("The broker refused: " + frame.headers["message"])
        return frame


def main(host="127.0.0.1", port=61613):
    # Without a content-length, JMS consumers get a TextMessage.
    connection = stomp.Connection12([(host, int(port))], auto_content_length=False)
    inbox = Inbox()
    connection.set_listener("inbox", inbox)
    connection.connect(wait=True)

    for item in ITEMS:
        connection.send(ORDERS, json.dumps({"item": item}), persistent="true", receipt="stored")
        inbox.next()  # The order is on disk.

    connection.subscribe(ORDERS, id="1", ack="client-individual")
    for _ in ITEMS:
        order = inbox.next()
        print("Packing", json.loads(order.body)["item"])
        # Until this, a crash would give the order to the next worker.
        connection.ack(order.headers["ack"])

    connection.disconnect(receipt="bye")
    inbox.next()


if __name__ == "__main__":
    main(*sys.argv[1:])
