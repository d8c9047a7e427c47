// The standalone page: the viewer on the data beside it.
import { start } from './standalone.js';

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) start(app, JSON.parse(source.textContent || ''));
