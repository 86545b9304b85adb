import { render } from 'preact';
import { App } from './app';
import { connect } from './bridge';
import { keepFocusIn } from './focus';

const root = document.querySelector('main');
if (root) {
  keepFocusIn(root);
  connect((state) => render(<App state={state} />, root));
}
