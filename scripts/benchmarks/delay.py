"""usage: delay.py PORT MS

Passes connections on to a port of 127.0.0.1, and holds each reply back. Prints the port that it listens on.
"""

import asyncio
import sys


async def relay(source: asyncio.StreamReader, sink: asyncio.StreamWriter, seconds: float) -> None:
    loop = asyncio.get_running_loop()
    try:
        while data := await source.read(1 << 16):
            if seconds:
                loop.call_later(seconds, sink.write, data)
            else:
                sink.write(data)
    except ConnectionError as error:
        print(error, file=sys.stderr)
    loop.call_later(seconds, sink.close)


async def main(port: int, seconds: float) -> None:
    async def accept(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(relay(from_client, to_server, 0), relay(from_server, to_client, seconds))

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    print("listening on", server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), int(sys.argv[2]) / 1000))
