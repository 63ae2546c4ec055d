"""Mail: the queue that workers send, and who may be mailed how much."""
