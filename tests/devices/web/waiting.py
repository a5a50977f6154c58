import asyncio
import json

import psutil


async def holds(device, expression):
    """Wait for a JavaScript expression to be true in the page."""
    async with asyncio.timeout(60):
        while not await device.page.evaluate(f"Boolean({expression})"):
            await asyncio.sleep(0.01)


async def shows(device, text):
    await holds(device, f"document.body?.innerText.includes({json.dumps(text)})")


async def all_ended(processes):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    async with asyncio.timeout(20):
        while any(map(alive, processes)):
            await asyncio.sleep(0.02)
