"""The yardstick: one empty POST route, in plain FastAPI on uvicorn, with no middleware."""

import uvicorn
from fastapi import FastAPI, Response

from app.web.server import listen

app = FastAPI()


@app.post("/empty")
async def empty() -> Response:
    return Response()


if __name__ == "__main__":
    listener = listen("127.0.0.1", 0)
    print(f"ready at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_keep_alive=600)
    uvicorn.Server(config).run([listener])
